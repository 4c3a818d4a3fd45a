# %% [markdown]
# # A million rooms
#
# A longer simulation, which the build does not run.
#
# Its output was stored by `mkcourse record notebooks/many-rooms.py`, as you would do for work that
# needs a GPU. If you change the code, the build fails until you record it again.

# %%
import random

random.seed(0)
rooms = (random.choices(range(365), k=23) for _ in range(1_000_000))
matches = sum(len(set(birthdays)) < 23 for birthdays in rooms)
print(f"{matches:,} of a million rooms of 23 people had a match.")
