# Runs PgBouncer until standard input closes. Prints "ready" once it is up.
# Takes BIN, PORT, PASSWORD, SERVER_PORT and CONNECTIONS from the environment.
set -eu
home=$(mktemp -d)
server=

stop() {
  if [ -n "$server" ]; then
    kill -KILL "$server" 2>/dev/null || true
    wait "$server" || true
  fi
  rm -rf "$home"
}
trap stop EXIT
trap 'exit 1' HUP INT PIPE TERM

printf '"postgres" "%s"\n' "$PASSWORD" >"$home/users"
cat >"$home/pgbouncer.ini" <<END
[databases]
postgres = host=127.0.0.1 port=$SERVER_PORT
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $PORT
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $home/users
pool_mode = transaction
default_pool_size = $CONNECTIONS
ignore_startup_parameters = extra_float_digits
END

# Debian keeps it off most users' PATH.
PATH=$PATH:/usr/sbin pgbouncer "$home/pgbouncer.ini" >"$home/log" 2>&1 &
server=$!
until "$BIN/pg_isready" --quiet --host=127.0.0.1 --port="$PORT" --username=postgres; do
  kill -0 "$server" 2>/dev/null || { cat "$home/log"; exit 1; }
  sleep 0.1
done
echo ready

# The JVM holds the other end, so this returns however the JVM ends.
read -r _ || true
