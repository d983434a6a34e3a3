create table state (key text primary key, value) without rowid;

create table sites (
    id integer primary key,
    name text not null unique collate nocase,
    columns text not null default '{}',
    -- Set for the sites of a site list, which are the ones that are crawled.
    home_url text,
    given_policy_url text,
    host text,
    outcome_id integer references outcomes (id),
    -- The current version.
    document_id integer references documents (id)
);
create index sites_by_host on sites (host) where host is not null;

create table outcomes (
    id integer primary key,
    site_id integer not null references sites (id),
    time text not null,
    outcome text not null,
    url text,
    detail text not null
);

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
    extractor integer not null
);
create index observations_by_site on observations (site_id, time);
create index observations_by_document on observations (document_id);
create index observations_by_extractor on observations (extractor);

create table observation_pages (
    observation_id integer not null references observations (id),
    position integer not null,
    page_id integer not null references pages (id),
    url text,
    primary key (observation_id, position)
) without rowid;

create table versions (
    site_id integer not null references sites (id),
    number integer not null,
    document_id integer not null references documents (id),
    url text,
    first_seen text,
    last_seen text,
    primary key (site_id, number)
) without rowid;
create index versions_by_document on versions (document_id);

create table documents (
    id integer primary key,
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
    text text not null
);

create table document_segments (
    document_id integer not null references documents (id),
    position integer not null,
    segment_id integer not null references segments (id),
    primary key (document_id, position)
) without rowid;
create index document_segments_by_segment on document_segments (segment_id);

create virtual table segments_fts using fts5 (
    heading, text, content = "segments", content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);

-- The append-only log of text admitted to training.
create table admissions (
    position integer primary key,
    document_id integer not null unique references documents (id),
    site_id integer not null references sites (id)
);

create table lemmas (id integer primary key, lemma text not null unique);

create table segment_lemmas (
    segment_id integer primary key references segments (id),
    lemmatizer integer not null,
    -- Equal for segments that differ only in names and numbers; null for what is not prose.
    template integer,
    lemma_ids blob not null
);

create table document_counts (
    document_id integer primary key references documents (id),
    lemma_ids blob not null,
    counts blob not null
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

create table topic_names (
    model text not null,
    topic integer not null,
    name text not null,
    primary key (model, topic)
) without rowid;

-- Context-free scores under the category model in use, and what the measures are summed from.
create table segment_scores (
    segment_id integer primary key references segments (id),
    scores blob not null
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

create table diffs (
    old_document_id integer not null references documents (id),
    new_document_id integer not null references documents (id),
    diff text not null,
    primary key (old_document_id, new_document_id)
);

-- The views are documented, and keep their columns in later releases.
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
    l.category, l.probability, (select value from state where key = 'labels') as category_model
from versions v cross join sites s on s.id = v.site_id cross join labels l on l.document_id = v.document_id;
