-- Each document's stance on each practice on which it is not silent. `stated_values` and `evidence` are JSON lists, and
-- an item of `evidence` begins with a segment's position, a stance, and a sentence's start and end in that segment.
create table practices (
    document_id integer not null references documents (id),
    practice text not null,
    stance text not null,
    stated_values text not null,
    evidence text not null,
    primary key (document_id, practice)
) without rowid;

create view v_practices as
select s.name as site, v.number as version, v.first_seen, v.url, v.document_id as document,
    v.number is (select max(number) from versions where site_id = s.id and document_id = s.document_id) as current,
    r.practice, r.stance, r.stated_values, p.position, g.heading,
    substr(g.text, json_extract(r.evidence, '$[0][2]') + 1,
        json_extract(r.evidence, '$[0][3]') - json_extract(r.evidence, '$[0][2]')) as evidence
from versions v cross join sites s on s.id = v.site_id
cross join documents d on d.id = v.document_id and coalesce(d.overruled, d.is_policy, 1)
cross join practices r on r.document_id = v.document_id
cross join document_segments p on p.document_id = v.document_id and p.position = json_extract(r.evidence, '$[0][0]')
cross join segments g on g.id = p.segment_id;
