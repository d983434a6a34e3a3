-- Set where the failure is likely to pass by itself, so that the site is due again soon.
alter table outcomes add column transient integer not null default 0;
update outcomes set transient = 1
where outcome in ('dns', 'timeout', 'http_error', 'connection')
    or detail = 'HTTP 429' or detail like 'robots.txt answered%' or detail like 'the server asks to be left alone%';
