#!/bin/sh
# Gives a Linux system NAME, DOMAIN, MACHINE_ID, HOST_KEY, RANGE_KEY and LAUNCH_KEY, and a new one its Debian PACKAGES.
# It runs over SSH after every start, and when one of them changes.
set -eu

# Until it has finished, cloud-init may still write the same files.
if command -v cloud-init >/dev/null; then timeout 300 cloud-init status --wait >/dev/null 2>&1 || true; fi

echo "$NAME" >/etc/hostname
echo "$NAME" 2>/dev/null >/proc/sys/kernel/hostname || hostname "$NAME"
others=$(grep -v '^127\.0\.1\.1[[:space:]]' /etc/hosts || true)
printf '%s\n127.0.1.1\t%s\n' "$others" "${DOMAIN:+$NAME.$DOMAIN }$NAME" >/etc/hosts

sh -c "$IDENTITY" identity "$MACHINE_ID" || true

# Takes up new DHCP options now, rather than when the lease runs out.
interface=$(ip -4 route show default | awk '{ print $5; exit }')
networkctl renew "$interface" >/dev/null 2>&1 || true

cd /etc/ssh
before=$(cat sshd_config ssh_host_ed25519_key | cksum)
(umask 077 && printf '%s\n' "$HOST_KEY" >tiltyard.new)
ssh-keygen -y -f tiltyard.new >ssh_host_ed25519_key.pub
mv tiltyard.new ssh_host_ed25519_key

# The file is written whole, so a disk from another range loses that range's key.
printf '%s\n' "$RANGE_KEY" "$LAUNCH_KEY" >tiltyard_keys
chmod 644 tiltyard_keys

# The first setting that sshd reads wins. These are added once, and are the builder's to change after that.
if ! grep -q tiltyard_keys sshd_config; then
  settings=$(cat sshd_config)
  printf '%s\n' \
    'AuthorizedKeysFile .ssh/authorized_keys /etc/ssh/tiltyard_keys' \
    'PasswordAuthentication yes' \
    "$settings" >sshd_config
fi
if [ "$(cat sshd_config ssh_host_ed25519_key | cksum)" != "$before" ]; then
  systemctl try-reload-or-restart ssh 2>/dev/null || systemctl try-reload-or-restart sshd 2>/dev/null || true
fi

[ -n "$PACKAGES" ] || exit 0
# shellcheck disable=SC2086
if [ "$(dpkg-query --show --showformat='${db:Status-Status}\n' $PACKAGES 2>&1 | sort -u)" != installed ]; then
  echo "Installing $PACKAGES"
  export DEBIAN_FRONTEND=noninteractive
  { apt-get update --error-on=any && apt-get -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends $PACKAGES; } \
    >/var/log/tiltyard-packages.log 2>&1 ||
    echo "They could not be installed, which needs the range's Internet switch on. See /var/log/tiltyard-packages.log"
fi
