# shellcheck shell=bash
# Starts a PostgreSQL server on loopback that ends with this shell, and names it to the tests.
postgres_bin=$(find /usr/lib/postgresql -mindepth 2 -maxdepth 2 -name bin | sort --version-sort | tail -n 1)
postgres_dir=$(mktemp -d)
as_owner=()
if ((EUID == 0)); then
  chown postgres "$postgres_dir"
  as_owner=(runuser -u postgres --)
fi
postgres_tool() { (cd "$postgres_dir" && "${as_owner[@]}" "$postgres_bin/$1" --pgdata "$postgres_dir/data" "${@:2}" >/dev/null); }
trap 'postgres_tool pg_ctl stop --mode immediate; rm -rf "$postgres_dir"' EXIT

echo "test-only" >"$postgres_dir/password"
postgres_tool initdb --no-sync --username admin --auth scram-sha-256 --pwfile "$postgres_dir/password"
for port in $(shuf --input-range 20000-29999 --head-count 5); do
  postgres_tool pg_ctl start --wait --log "$postgres_dir/log" \
    --options "-h 127.0.0.1 -p $port -k $postgres_dir -c fsync=off" && break
done
export BLASTRADIUS_TEST_POSTGRES="postgres://admin:test-only@127.0.0.1:$port/postgres"
