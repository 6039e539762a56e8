#!/bin/bash
# The web server of the introductory range: a status page that hands what it is given to a shell.
set -eu

mkdir -p /srv/status
cat >/srv/status/server.py <<'PYTHON'
import html, os, subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

DOMAIN = os.environ["DOMAIN"]
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{domain} network status</title>
<style>body {{ font: 16px system-ui; max-width: 40rem; margin: 4rem auto }} pre {{ white-space: pre-wrap }}</style>
<h1>{domain} network status</h1>
<p>Is a server slow? Ping it from here.</p>
<form action="/ping"><label>Host <input name="host" value="files.{domain}"></label> <button>Ping</button></form>
<pre>
{output}</pre>
</html>
"""


class Status(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlparse(self.path)
        if url.path not in ("/", "/ping"):
            return self.send_error(404)
        output = ""
        if url.path == "/ping":
            host = parse_qs(url.query).get("host", [""])[0]
            # The flaw that this range teaches.
            command = ["timeout", "10", "sh", "-c", f"ping -c 1 -W 1 {host}"]
            output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace").stdout
        body = PAGE.format(domain=DOMAIN, output=html.escape(output, quote=False)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("", 80), Status).serve_forever()
PYTHON

cat >/etc/systemd/system/status.service <<'UNIT'
[Unit]
Description=Network status page

[Service]
User=www-data
AmbientCapabilities=CAP_NET_BIND_SERVICE
EnvironmentFile=/etc/default/status
ExecStart=/usr/bin/python3 /srv/status/server.py
Restart=always

[Install]
WantedBy=multi-user.target
UNIT

systemctl enable --quiet status.service
