<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% set tags = {"added": "ins", "removed": "del"} %}
{% macro change(kind) %}w:{{ tags[kind] }} w:id="{{ next_id() }}" w:author="Writer"{% endmacro %}
{% macro words(text, tag) -%}
<w:r>{% for part in text.split("\t") %}{% if not loop.first %}<w:tab/>{% endif %}<w:{{ tag }} xml:space="preserve">{{ part }}</w:{{ tag }}>{% endfor %}</w:r>
{%- endmacro %}
{% for runs, kind in paragraphs %}
<w:p>
{% if kind != "kept" %}<w:pPr><w:rPr><{{ change(kind) }}/></w:rPr></w:pPr>{% endif %}
{% for run in runs %}
{% for id in run.opens %}<w:commentRangeStart w:id="{{ id }}"/>{% endfor %}
{% if run.words and run.kind == "kept" %}
{{ words(run.words | join, "t") }}
{% elif run.words %}
<{{ change(run.kind) }}>{{ words(run.words | join, "t" if run.kind == "added" else "delText") }}</w:{{ tags[run.kind] }}>
{% endif %}
{% for id in run.closes %}<w:commentRangeEnd w:id="{{ id }}"/><w:r><w:commentReference w:id="{{ id }}"/></w:r>{% endfor %}
{% endfor %}
</w:p>
{% endfor %}
<w:sectPr><w:pgSz w:w="12240" w:h="15840"/>
<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>
</w:body></w:document>
