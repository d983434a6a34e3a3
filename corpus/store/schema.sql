-- The store, in the present format. A new store is made from this file, and a migration takes its views from here.
-- A column that a migration adds must come last in its table. Times are ISO 8601 text, in UTC.

create table state (key text primary key, value) without rowid;
-- The language that the models learn.
insert into state values ('language', 'en');

-- SITES

create table sites (
    id integer primary key,
    name text not null unique collate nocase,
    -- The user's own columns, as a JSON object.
    columns text not null default '{}',
    -- Set for the sites of a site list, which are the ones that are crawled.
    home_url text,
    given_policy_url text,
    host text,
    -- The last attempt, and the current policy.
    outcome_id integer references outcomes (id),
    document_id integer references documents (id),
    paused integer not null default 0,
    -- The spellings of one name have one key. Sites that an earlier release stored apart may share theirs.
    key text,
    -- When the policy was last fetched in full, and how often its server has answered "not modified" since.
    fetched text,
    not_modified integer not null default 0
);
create index sites_by_host on sites (host) where host is not null;
create index sites_by_key on sites (key);

-- A running server asks before every page whether a site was changed, and must not read them all to find out.
insert into state values ('site edits', 0);
create trigger count_site_edits after update of columns, paused on sites
when old.columns != new.columns or old.paused != new.paused
begin update state set value = value + 1 where key = 'site edits'; end;

-- The files that site lists were read from, and the sites that each had when it was last read.
create table lists (id integer primary key, path text not null unique);
create table listed_sites (
    list_id integer not null references lists (id),
    site_id integer not null references sites (id),
    primary key (site_id, list_id)
) without rowid;

-- The hash of the key of each site that was paused when it was removed.
create table removed_pauses (hash blob primary key) without rowid;

-- CRAWLS AND IMPORTS

-- Each attempt to crawl a site.
create table outcomes (
    id integer primary key,
    site_id integer not null references sites (id),
    time text not null,
    outcome text not null,
    url text,
    detail text not null,
    -- Set where the failure is likely to pass by itself, so that the site is due again soon.
    transient integer not null default 0,
    -- Set where the attempt saw again what this observation holds, which is then not stored a second time.
    observation_id integer references observations (id)
);
create index outcomes_confirming on outcomes (site_id, time) where observation_id is not null;
create index outcomes_failed on outcomes (site_id, time) where outcome != 'found';

-- The hosts that have asked to be left alone, until a time in seconds since the epoch.
create table host_waits (host text primary key, until real not null) without rowid;

-- Each import, and what it did, so that it can be undone. `sources` is a JSON list of paths.
create table imports (id integer primary key autoincrement, time text not null, sources text not null);
create table imported_columns (
    import_id integer not null references imports (id),
    site_id integer not null references sites (id),
    name text not null,
    before text,
    after text not null,
    primary key (import_id, site_id, name)
) without rowid;
create index imported_columns_by_site on imported_columns (site_id, name);

-- The later imports that gave an observation again. It passes to one of them if its own import is undone.
create table repeated_observations (
    observation_id integer not null references observations (id),
    import_id integer not null references imports (id),
    primary key (observation_id, import_id)
) without rowid;

-- WHAT WAS SEEN

create table pages (
    id integer primary key,
    hash blob not null unique,
    content_type text not null,
    compressed blob not null
);

create table observations (
    id integer primary key,
    hash blob not null unique,
    site_id integer not null references sites (id),
    url text,
    time text,
    -- The crawler took the page for something else than a policy.
    rejected integer not null,
    etag text,
    last_modified text,
    -- Derived from the pages, by this version of the extractor.
    document_id integer not null references documents (id),
    extractor integer not null,
    import_id integer references imports (id),
    -- Where the text came from, if its site was named after that and `url` does not say: a location or a file's folders.
    origin text,
    -- If the pages have the policy in several languages, the workspace's language when the document was made.
    chosen_for text
);
create index observations_by_site on observations (site_id, time);
create index observations_by_document on observations (document_id);
create index observations_by_extractor on observations (extractor);
create index observations_with_translations on observations (chosen_for) where chosen_for is not null;
create index observations_by_import on observations (import_id) where import_id is not null;

create table observation_pages (
    observation_id integer not null references observations (id),
    position integer not null,
    page_id integer not null references pages (id),
    url text,
    primary key (observation_id, position)
) without rowid;

-- Runs of sightings with one text, derived from the observations and the outcomes.
create table versions (
    site_id integer not null references sites (id),
    number integer not null,
    document_id integer not null references documents (id),
    url text,
    first_seen text,
    last_seen text,
    -- Set for a notice or an error page in a policy's place, which leaves that policy in force.
    stands_in integer not null default 0,
    -- When the policy stopped counting, because it was looked for again and again and not found.
    lapsed text,
    primary key (site_id, number)
) without rowid;
create index versions_by_document on versions (document_id);

-- TEXT, STORED ONCE BY ITS HASH

-- Generations refer to documents, admissions and lemmas by number, so `autoincrement` keeps a removed one's from reuse.
create table documents (
    id integer primary key autoincrement,
    hash blob not null unique,
    language text not null,
    words integer not null,
    -- The classifier's verdict (null where it abstains), and the user's, which wins.
    is_policy integer,
    overruled integer
);
create index documents_overruled on documents (overruled) where overruled is not null;

create table segments (
    id integer primary key,
    hash blob not null unique,
    heading text not null,
    text text not null,
    -- The segment's lists and tables, or null if it has none.
    blocks text
);

create table document_segments (
    document_id integer not null references documents (id),
    position integer not null,
    segment_id integer not null references segments (id),
    primary key (document_id, position)
) without rowid;
create index document_segments_by_segment on document_segments (segment_id);

-- The search index keeps whole words. With stems, "generative" and "general" would be one word.
create virtual table segments_fts using fts5 (
    heading, text, content = "segments", content_rowid = id, tokenize = 'unicode61 remove_diacritics 2'
);
-- It merges its pieces sixteen at a time and not four, which saves a fifth of an import's writing time.
insert into segments_fts (segments_fts, rank) values ('automerge', 16);
insert into segments_fts (segments_fts, rank) values ('crisismerge', 32);
-- It gathers 16 MB before it writes a piece, and not 1, which saves another fifth.
insert into segments_fts (segments_fts, rank) values ('hashsize', 16777216);

-- MODELS

-- The log of the text that is admitted to training. Only a removal shortens it.
create table admissions (
    position integer primary key autoincrement,
    document_id integer not null unique references documents (id),
    site_id integer not null references sites (id),
    -- Set for a document that a newer extractor made from pages that had been admitted. It is not learnt twice.
    reread integer not null default 0
);

-- The one segment that is learnt for each template, and the admission that brought it.
create table templates (
    template integer primary key,
    segment_id integer not null references segments (id),
    position integer not null references admissions (position)
);
create index templates_by_position on templates (position);

create table generations (
    id integer primary key,
    created text not null,
    position integer not null,
    summary text not null,
    pruned integer not null default 0
);

-- The names that the user has given.
create table topic_names (
    model text not null,
    topic integer not null,
    name text not null,
    primary key (model, topic)
) without rowid;

-- WHAT THE STAGES COMPUTE

-- Each stage's version, and how far along the admissions it has come.
create table stages (
    id integer primary key,
    name text not null unique,
    version text not null,
    position integer not null,
    -- What its items are, so that its results can go with their text: a segment, a document or a pair of documents.
    item_kind text not null default 'document'
);

-- The results of the stages that have no table of their own.
create table stage_results (
    stage_id integer not null references stages (id),
    item integer not null,
    result not null,
    primary key (stage_id, item)
) without rowid;

create table lemmas (id integer primary key autoincrement, lemma text not null unique);

-- A token as it is written, after a space if white space stands before it. Unless its lemma is that text in lower
-- case, a line break and the lemma follow. Punctuation has no lemma.
create table forms (id integer primary key autoincrement, form text not null unique, lemma_id integer);

create table segment_tokens (
    segment_id integer primary key references segments (id),
    -- Equal for segments that differ only in names and numbers; null for what is not prose.
    template integer,
    -- Packed, as are the two lists below. It is empty until the first update after a migration.
    form_ids blob not null
);

create table document_counts (
    document_id integer primary key references documents (id),
    lemma_ids blob not null,
    counts blob not null
);

create table labels (
    document_id integer not null references documents (id),
    position integer not null,
    category text not null,
    probability real not null,
    primary key (document_id, position, category)
) without rowid;

create table measures (
    document_id integer primary key references documents (id),
    reading_grade real,
    vagueness real
);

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

-- The sites whose current policies are near-copies, as the last update found them. `rank` orders a family's sites.
create table families (
    site_id integer primary key references sites (id),
    family integer not null,
    rank integer not null
);

-- THE DOCUMENTED VIEWS, WHICH KEEP THEIR COLUMNS IN LATER RELEASES

create view v_sites as
select s.name as site,
    coalesce(o.outcome, iif(s.document_id is null and s.home_url is not null, 'pending', 'imported')) as outcome,
    (select url from versions where site_id = s.id order by number desc limit 1) as policy_url,
    (select count(*) from versions where site_id = s.id) as versions,
    o.time as attempted, o.detail, s.document_id as document, d.language, d.words,
    coalesce(d.overruled, d.is_policy) as is_policy, s.columns
from sites s left join outcomes o on o.id = s.outcome_id left join documents d on d.id = s.document_id;

create view v_outcomes as
select s.name as site, o.time, o.outcome, o.url, o.detail from outcomes o join sites s on s.id = o.site_id;

create view v_versions as
select s.name as site, v.number as version, v.first_seen, v.last_seen, v.url, v.document_id as document,
    d.language, d.words, coalesce(d.overruled, d.is_policy) as is_policy,
    m.reading_grade, m.vagueness
from versions v join sites s on s.id = v.site_id join documents d on d.id = v.document_id
left join measures m on m.document_id = v.document_id;

create view v_segments as
select s.name as site, v.number as version, v.first_seen, v.url, v.document_id as document, p.position,
    g.id as segment, g.heading, g.text
from versions v cross join sites s on s.id = v.site_id
cross join document_segments p on p.document_id = v.document_id cross join segments g on g.id = p.segment_id;

create view v_labels as
select s.name as site, v.number as version, v.first_seen, v.url, v.document_id as document, l.position,
    l.category, l.probability, (select version from stages where name = 'labels') as category_model
from versions v cross join sites s on s.id = v.site_id cross join labels l on l.document_id = v.document_id;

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

-- A phrase is stored as a pair of its kind and its words, and empty fields at a statement's end are left out.
create view v_statements as
select s.name as site, v.number as version, v.first_seen, v.url, v.document_id as document,
    v.number is (select max(number) from versions where site_id = s.id and document_id = s.document_id) as current,
    json_extract(j.value, '$[0]') as act, json_extract(j.value, '$[1]') as stance,
    (select json_group_array(json_object('kind', json_extract(value, '$[0]'), 'text', json_extract(value, '$[1]')))
        from json_each(j.value, '$[6]')) as data,
    (select json_group_array(json_object('kind', json_extract(value, '$[0]'), 'text', json_extract(value, '$[1]')))
        from json_each(j.value, '$[8]')) as parties,
    (select json_group_array(json_object('kind', json_extract(value, '$[0]'), 'text', json_extract(value, '$[1]')))
        from json_each(j.value, '$[7]')) as purposes,
    (select json_group_array(json_object('kind', json_extract(value, '$[0]'), 'text', json_extract(value, '$[1]')))
        from json_each(j.value, '$[9]')) as limits,
    json_extract(j.value, '$[11]') as period, coalesce(json_extract(j.value, '$[10]'), '[]') as stated_values,
    p.position, g.heading,
    substr(g.text, json_extract(j.value, '$[2]') + 1, json_extract(j.value, '$[3]') - json_extract(j.value, '$[2]')) as text
from versions v cross join sites s on s.id = v.site_id
cross join documents d on d.id = v.document_id and coalesce(d.overruled, d.is_policy, 1)
    and d.language = (select value from state where key = 'language')
cross join document_segments p on p.document_id = v.document_id
cross join stage_results r on r.stage_id = (select id from stages where name = 'statements') and r.item = p.segment_id
cross join json_each(r.result) j on json_extract(j.value, '$[0]') in ('collects', 'shares', 'sells', 'keeps')
cross join segments g on g.id = p.segment_id;

-- The versions that count in any figure. Each is in force from `first_seen` until it is `replaced`.
create view v_policies as
select s.name as site, v.number as version, v.first_seen, v.last_seen,
    coalesce(v.lapsed, (
        select min(first_seen) from versions where site_id = s.id and number > v.number and not stands_in)) as replaced,
    v.lapsed is null
        and not exists (select 1 from versions where site_id = s.id and number > v.number and not stands_in) as current,
    v.document_id as document, d.words, m.reading_grade, m.vagueness
from versions v join sites s on s.id = v.site_id join documents d on d.id = v.document_id
left join measures m on m.document_id = d.id
where not v.stands_in and d.language = (select value from state where key = 'language')
    and coalesce(d.overruled, d.is_policy, 1)
    and not exists (select 1 from document_counts where document_id = d.id and not length(lemma_ids));

create view v_sightings as
select s.name as site, v.number as version, o.time
from versions v cross join sites s on s.id = v.site_id cross join observations o on o.site_id = v.site_id
where o.time between v.first_seen and v.last_seen and +o.document_id = v.document_id
union all
select s.name, v.number, c.time
from versions v cross join sites s on s.id = v.site_id cross join outcomes c on c.site_id = v.site_id
cross join observations o on o.id = c.observation_id
where c.observation_id is not null and c.time between v.first_seen and v.last_seen and +o.document_id = v.document_id;

create view v_leading_topics as
select s.name as site, v.number as version, v.document_id as document,
    json_extract(r.result, '$.generation') as generation, t.value as topic
from versions v cross join sites s on s.id = v.site_id
cross join stage_results r on r.stage_id = (select id from stages where name = 'topic_shares') and r.item = v.document_id
cross join json_each(r.result, '$.leading') t;

create view v_families as
select s.name as site, f.family from families f join sites s on s.id = f.site_id;
