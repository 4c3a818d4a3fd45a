<?xml version="1.0" encoding="UTF-8"?>
{# MkDocs's own gives every page the day of the build. Instant navigation swaps any listed page
   into Material's frame, which a deck does not have. -#}
{% set is_instant = "navigation.instant" in config.theme.features -%}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for file in pages if file.page.canonical_url %}
{%- if not (is_instant and file.page.course_page and file.page.course_page.kind == "deck") %}
<url><loc>{{ file.page.canonical_url | e }}</loc></url>
{%- endif %}
{%- endfor %}
</urlset>
