<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:proofpress:activity:{{ identity }}</id>
<title>{{ text(project) }}: review activity</title>
<updated>{{ notes[0].at if notes else "1970-01-01T00:00:00Z" }}</updated>
<link rel="self" href="feed.xml"/>
<link rel="alternate" type="text/html" href="activity.html"/>
{% for note in notes %}
<entry>
<id>urn:proofpress:{{ identity }}:{{ note.id }}</id>
<title>{{ words(note.text[:1]) }}</title>
<updated>{{ note.at }}</updated>
<author><name>{{ text(note.by or project) }}</name></author>
<category term="{{ note.kind }}"/>
<link rel="alternate" type="text/html" href="activity.html#{{ note.id }}"/>
<content type="text">{{ words(note.text) }}</content>
</entry>
{% endfor %}
</feed>
