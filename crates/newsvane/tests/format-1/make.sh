#!/usr/bin/env bash
# Writes the fixtures in this folder, all of made-up data, with a newsvane of format 1 (commit 70ecacf):
#
#     make.sh OLD_BINARY URL_OF_AN_EMPTY_POSTGRES_DATABASE
#
# store/ is a data folder, backup/ its backup, export/ its export, and postgres.sql a dump of the same site.
# The tests replace the feeds' port with one of their own, which also has five digits.
set -euo pipefail
cd "$(dirname "$0")"
old=$1 postgres=$2 web=http://127.0.0.1:48481 api=http://127.0.0.1:48482
work=$(mktemp -d)
cp web/* "$work"
python3 -m http.server 48481 --bind 127.0.0.1 --directory "$work" &>/dev/null &
feeds=$!
trap 'kill $feeds; rm -r "$work"' EXIT
printf '[feeds]\nallow_private_addresses = true\npoll = false\n' >"$work/settings.toml"
export NEWSVANE_SETTINGS=$work/settings.toml NEWSVANE_API_KEY=the-key-that-made-the-fixtures

call() { curl -fsS -o /dev/null -X "$1" "$api/v1/$2" -H "Authorization: Bearer $NEWSVANE_API_KEY" -d "${3:-}"; }
await() { curl -fs -o /dev/null --retry 20 --retry-all-errors --retry-delay 1 "$1"; }

fill() {
  export NEWSVANE_DATA=$1
  "$old" feeds add $web/site.xml --folder News
  # Ann's feed once listed an entry that it lists no more.
  sed 's|</channel>|<item><link>https://post.example/old</link><title>Old zeppelin</title></item>&|' \
    web/ann.xml >"$work/ann.xml"
  "$old" feeds add "$web/ann.xml?token=hush" --reader ann
  cp web/ann.xml "$work" && touch -d '1 minute' "$work/ann.xml"
  "$old" feeds refresh --reader ann
  "$old" feeds add $web/bo.xml --reader bo --folder Mine
  "$old" feeds add $web/left.xml --reader cy
  "$old" feeds remove $web/left.xml --reader cy
  "$old" keys create admin | grep -o 'nv[a-z]*_[A-Za-z0-9_-]*' >"$2"
  echo '{"kind": "reader.saved", "key": "ann", "value": ["https://post.example/ann"]}' >"$work/state.jsonl"
  "$old" import "$work/state.jsonl"

  "$old" serve --listen 127.0.0.1:48482 &
  await $api/health/ready
  call POST articles '[{"id": "own", "title": "Our own", "attributes": {"feed": ["sport"]}},
    {"id": "hidden", "title": "Hidden by editors"},
    {"id": "restricted", "title": "Of no known feed", "attributes": {"feed": ["https://unknown.example/rss"]}}]'
  call POST events '[{"reader": "ann", "article": "own"}]'
  call PUT articles/hidden/curation '{"hidden": true}'
  call PATCH readers/ann/preferences '{"mute": [["football"]]}'
  call DELETE articles/https%3A%2F%2Fpost.example%2Fdeleted
  kill $! && wait $!
}

await $web/site.xml
rm -rf store backup export
fill "$postgres" postgres.key
pg_dump --schema newsvane --no-owner --inserts --exclude-table-data newsvane.snapshots "$postgres" |
  grep -v '^\(--\|\\\|$\)' >postgres.sql
fill store store.key
"$old" backup backup
"$old" export export --keys
find store backup -type f ! -name newsvane.db -delete
