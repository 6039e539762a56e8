#!/bin/bash
# Runs in every copy of the introductory range, and tells the status page the domain of that copy.
set -eu

echo "DOMAIN=$domain_name" >/etc/default/status
systemctl restart status.service
timeout 60 sh -c 'until nc -z 127.0.0.1 80; do sleep 0.05; done'
echo "Serving http://web.$domain_name/"
