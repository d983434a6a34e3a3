<?xml version="1.0" encoding="utf-8"?>
{% import "parts.html" as parts %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>Major changes to privacy policies</title>
<updated>{{ updated }}</updated>
<author><name>policytopics</name></author>
<link rel="self" href="changes.atom"/>
<link rel="alternate" type="text/html" href="index.html#changes"/>
{% for id, headline, change in entries %}
<entry>
<id>{{ id }}</id>
<title type="text">{{ change.site }}: {{ headline }}</title>
<updated>{{ change.date }}</updated>
<link rel="alternate" type="text/html" href="{{ change.site|site_file }}#version-{{ change.version }}"/>
<content type="html">{% filter forceescape %}
{% if change.other_sites %}<p>Also on {{ change.other_sites|join(", ")|clip(500) }}.</p>{% endif %}
{{ parts.evidence(change, 3) }}
{% endfilter %}</content>
</entry>
{% endfor %}
</feed>
