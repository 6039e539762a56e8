#!/bin/sh
# Turns a stock Debian instance into an admin box. cloud-init runs it once, with its resolv.conf as the argument.
# It is user data, which anyone on the box can read, so nothing here is secret.
set -eu

# The server reads this from the console, through EC2.
report() {
  echo "tiltyard-admin-box $1"
  { echo "tiltyard-admin-box $1" >/dev/console; } 2>/dev/null || true
}
trap 'report "failed: it could not $step"' EXIT

# DHCP names this very box as the resolver, or a system that is not up yet.
step='set its resolver'
systemctl --quiet mask --now systemd-resolved 2>/dev/null || true
rm -f /etc/resolv.conf
printf '%s\n' "$1" >/etc/resolv.conf

step='install its packages'
install_packages() {
  apt-get update --error-on=any &&
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends \
      dnsmasq-base nftables openvpn
}
tries=0
until [ -x /usr/sbin/dnsmasq ] && [ -x /usr/sbin/nft ] && [ -x /usr/sbin/openvpn ]; do
  [ $((tries += 1)) -le 10 ]
  install_packages || sleep 15
done

step='set up its services'
# Ansible unpacks a task for localhost in the account's home.
useradd --system --create-home --shell /usr/sbin/nologin playbook
mkdir -p /etc/tiltyard

# Forwarding is turned on only once the ruleset is in, at every boot.
cat >/etc/systemd/system/tiltyard-firewall.service <<'UNIT'
[Unit]
Description=Firewall and NAT for the range
Before=ssh.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/sbin/nft --file /etc/tiltyard/ruleset
ExecStart=/bin/sh -c 'cd /proc/sys/net/ipv4 && echo 0 | tee conf/*/send_redirects && echo 1 >ip_forward'

[Install]
WantedBy=multi-user.target
UNIT

cat >/etc/systemd/system/tiltyard-dns.service <<'UNIT'
[Unit]
Description=Names of the range

[Service]
Type=forking
ExecStart=/usr/sbin/dnsmasq --conf-file=/etc/tiltyard/dnsmasq.conf
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
UNIT

# Its keys are kept in memory only. The server brings them, and starts it, after every boot.
cat >/etc/systemd/system/tiltyard-vpn.service <<'UNIT'
[Unit]
Description=VPN into the range

[Service]
Type=notify
ExecStartPre=/bin/rm -f /run/tiltyard-vpn/management.sock
ExecStartPre=/bin/ip -batch /run/tiltyard-vpn/device
ExecStart=/usr/sbin/openvpn --suppress-timestamps --config /run/tiltyard-vpn/server.conf
ExecStopPost=-/bin/ip link delete tun0
NoNewPrivileges=yes
Restart=always
RestartSec=1
UNIT
systemctl daemon-reload

step='restrict SSH'
cat >/etc/ssh/sshd_config.d/00-tiltyard.conf <<'CONFIG'
AllowUsers root
AuthenticationMethods publickey
AllowTcpForwarding local
ClientAliveInterval 30
MaxStartups 100:30:200
CONFIG
systemctl try-restart ssh

step='read its host key'
key=$(cut -d ' ' -f 1,2 /etc/ssh/ssh_host_ed25519_key.pub)
trap - EXIT
report "ready $key"
