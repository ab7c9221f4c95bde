<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ t.0.tag() }}">
  <id>{{ site }}/</id>
  <title>{{ t.for_you() }} · Newsvane</title>
  <link href="{{ site }}/"/>
  <updated>{{ now }}</updated>
  {%- for item in items %}
  {%- if let Some(article) = item.article %}
  <entry>
    <id>{{ site }}{{ story::address(item.id, &Origin::default()) }}</id>
    <title>{{ story::title(article) }}</title>
    <link href="{{ site }}{{ story::address(item.id, &origin.after(*loop.index0)) }}"/>
    {%- if let Some(original) = story::on_the_web(article.url) %}
    <link rel="via" href="{{ original }}"/>
    {%- endif %}
    <author><name>{{ article.source.as_deref().unwrap_or("Newsvane") }}</name></author>
    <updated>{{ item.date.unwrap_or(*now) }}</updated>
    <summary>{{ article.summary.as_deref().unwrap_or_default() }} ({{ story::sentence(item.reason, *t.0) }})</summary>
  </entry>
  {%- endif %}
  {%- endfor %}
</feed>
