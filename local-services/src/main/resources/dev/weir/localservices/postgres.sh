# Runs a new cluster until standard input closes, then deletes it. Prints "ready" once it is up.
# Takes BIN, PORT and PASSWORD from the environment, and PRIMARY_PORT, which is empty unless it is a standby.
set -eu
home=$(mktemp -d)
server=

stop() {
  if [ -n "$server" ]; then
    kill -QUIT "$server" 2>/dev/null || true
    wait "$server" || true
  fi
  rm -rf "$home"
}
trap stop EXIT
trap 'exit 1' HUP INT PIPE TERM

# Any local user can reach the port, and a superuser can run programs, so it needs a password.
printf '%s\n' "$PASSWORD" >"$home/password"
if [ -z "$PRIMARY_PORT" ]; then
  "$BIN/initdb" --pgdata="$home/data" --username=postgres --pwfile="$home/password" \
    --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync
else
  PGPASSWORD=$PASSWORD "$BIN/pg_basebackup" --pgdata="$home/data" --host=127.0.0.1 \
    --port="$PRIMARY_PORT" --username=postgres --write-recovery-conf --checkpoint=fast --no-sync
fi

"$BIN/postgres" -D "$home/data" -p "$PORT" -c listen_addresses=127.0.0.1 \
  -c unix_socket_directories= -c fsync=off >"$home/log" 2>&1 &
server=$!
until "$BIN/pg_isready" --quiet --host=127.0.0.1 --port="$PORT" --username=postgres; do
  kill -0 "$server" 2>/dev/null || { cat "$home/log"; exit 1; }
  sleep 0.1
done
echo ready

# The JVM holds the other end, so this returns however the JVM ends.
read -r _ || true
