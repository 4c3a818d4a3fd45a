"""Switches mkcourse on."""

from mkcourse.hook import *  # noqa: F403
