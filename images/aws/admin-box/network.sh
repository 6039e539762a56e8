#!/bin/sh
# Applies RULESET, DNSMASQ, HOSTS and RESOLV_CONF, and keeps them for the next boot.
set -eu
cd /etc/tiltyard

printf '%s\n' "$RULESET" >ruleset.new
nft --file ruleset.new
mv ruleset.new ruleset
printf '%s\n' "$DNSMASQ" >dnsmasq.conf
printf '%s\n' "$HOSTS" >hosts
printf '%s\n' "$RESOLV_CONF" >/etc/resolv.conf

systemctl --quiet enable --no-reload tiltyard-firewall tiltyard-dns
systemctl start tiltyard-firewall
# Adding many systems restarts it many times, which systemd would take for a crash loop.
systemctl reset-failed tiltyard-dns 2>/dev/null || true
systemctl restart tiltyard-dns
