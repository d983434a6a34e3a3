<?xml version="1.0" encoding="utf-8"?>
{% import "parts/edits.html" as edits %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>Major changes to privacy policies</title>
<updated>{{ updated }}</updated>
<author><name>policytopics</name></author>
<link rel="self" href="changes.atom"/>
<link rel="alternate" type="text/html" href="{{ addresses.CHANGES }}"/>
{% for id, change in entries %}
<entry>
<id>{{ id }}</id>
<title type="text">{{ change.site }}: {{ change|headline }}</title>
<updated>{{ change.date }}</updated>
<link rel="alternate" type="text/html" href="{{ addresses.change(change.site, change.version) }}#version-{{ change.version }}"/>
<content type="html">{% filter forceescape %}
{% if change.other_sites %}<p>Also on {{ change.other_sites|join(", ")|clip(500) }}.</p>{% endif %}
<ul>
{% for edit, findings in (change.explained_edits()|list)[:3] %}
<li>{% if findings %}<strong>{{ findings[0].summary }}</strong> {{ findings[1:3]|map(attribute="summary")|join(" ") }}<br>{% endif %}{{ edits.marks(edit, findings, 500) }}</li>
{% endfor %}
</ul>
{% endfilter %}</content>
</entry>
{% endfor %}
</feed>
