name: Low Tide
description: >-
  Test a ferry company's network, from a port scan to the ledger on its inner subnet.
  Six linked tasks for about two hours.
type: offensive
difficulty: beginner
image: cover.svg
keyTakeaways:
  - Scan every port. The default thousand miss what someone wanted hidden.
  - A backup in the web root hands over the source, and the source shows the flaw.
  - Bind SQL parameters. Text that is pasted into a query becomes part of it.
  - A fast hash and a reused password turn a database leak into a shell.
  - A wildcard in a sudo rule allows every option of that program.
  - A firewall is only as strong as the hosts and keys that it trusts.

brief: brief.md
debrief: debrief.md
files:
  - path: handouts/findings.md
    name: Findings sheet
    description: One entry for each weakness, to fill in as you go.
    participants: true
  - path: handouts/trainer-notes.md
    name: Trainer's notes
    description: Timing, where classes get stuck, and questions for the discussion.

participantSystem: attacker
range:
  domain: saltmarsh.test
  subnets:
    - name: Quayside
      cidr: 10.10.0.0/24
    - name: Back office
      cidr: 10.10.1.0/24
      reachableFrom: [web]
  systems:
    - name: Attacker
      hostname: attacker
      image: attacker
      address: 10.10.0.10
      attacker: true
    - name: Web Server
      hostname: web
      image: debian-light
      address: 10.10.0.20
      files: web/files
      setup: { script: web/setup.sh }
    - name: Ledger
      hostname: ledger
      image: debian-light
      address: 10.10.1.10
      setup: { script: ledger/setup.sh }
      after: [web]
  apps:
    - name: Ferry site
      description: The company's public web site.
      url: http://web.saltmarsh.test/
      attacker: true

tasks:
  - name: Find the forgotten service
    points: 10
    tags: [T1046]
    hint: Unless told otherwise, nmap tries 1,000 of the 65,535 ports. Connect to what you find with nc.
    plant:
      system: web
      run: |
        echo 'Tide gauge relay 0.9, service code {{FLAG}}' >/srv/site/banner.txt

  - name: Find what the developers left behind
    points: 20
    tags: [T1595.003]
    hint: No page links to it. dirb tries a list of common names against a site.
    plant:
      system: web
      run: |
        cat >/srv/site/public/backup/NOTES.txt <<'NOTES'
        Copy of the site from before the timetable change. Delete it once the new one works.
        Change ticket: {{FLAG}}
        NOTES

  - name: Read the staff-only notice
    points: 30
    tags: [T1190]
    hint: >-
      Read how the backup builds the timetable's query. A quote ends the string, UNION SELECT adds rows
      with the same three columns, and the table sqlite_master lists the other tables.
    plant:
      system: web
      run: |
        #!/usr/bin/python3
        import sqlite3

        with sqlite3.connect("/srv/site/site.db") as db:
            db.execute("replace into notices values ('Gate code', '{{FLAG}}')")

  - name: Sign in as a member of staff
    points: 40
    tags: [T1110.002, T1078.003]
    hint: >-
      The same database holds password hashes. Give john lines of login:hash and its own word list,
      /usr/share/john/password.lst. People use one password for many things.
    plant:
      system: web
      run: |
        echo 'Cash box: {{FLAG}}' | install -o purser -m 600 /dev/stdin /home/purser/flag.txt

  - name: Become root on the web server
    points: 50
    tags: [T1548.003]
    hint: Run sudo -l. The star matches options too, and tar's manual has some under "checkpoint".
    plant:
      system: web
      run: |
        echo '{{FLAG}}' | install -m 600 /dev/stdin /root/flag.txt

  - name: Reach the ledger
    points: 60
    tags: [T1552.004, T1021.004]
    hint: Only the web server can reach the back office. Find out how its nightly copy signs in there.
    plant:
      system: ledger
      run: |
        echo 'Payment approval code: {{FLAG}}' | install -o archive -m 600 /dev/stdin /srv/ledger/flag.txt
