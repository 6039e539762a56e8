name: Introductory Range
description: An attacker box, a web server, and a file server on an inner subnet that only the web server reaches.
readme: readme.md

parameters:
  domain_name:
    value: tiltyard.test
    description: The systems are named under this domain, which exists only inside the range.
domain: '{{domain_name}}'

subnets:
  - name: Perimeter
    cidr: 10.10.0.0/24
  - name: Inner
    cidr: 10.10.1.0/24
    inbound:
      - { from: web, description: Web server }
      - { from: admin-vpn, description: Admin VPN }

systems:
  - hostname: attacker
    name: Attacker
    image: attacker
    address: 10.10.0.10
    attacker: true
  - hostname: web
    name: Web Server
    image: debian
    address: 10.10.0.20
    setup: { script: web.sh }
    script: web-domain.sh
    repeatable: true
  - hostname: files
    name: File Server
    image: debian
    address: 10.10.1.10
    setup: { script: files.sh }
    repeatable: true

apps:
  - name: Network status
    description: The page on the web server that pings any host you name.
    url: http://web.{{domain_name}}/
    attacker: true
