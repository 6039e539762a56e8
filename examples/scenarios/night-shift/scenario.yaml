name: Night Shift
description: >-
  A flour mill's price list is for sale. Trace the intruder through a day of web, sign-in and DNS logs,
  prove what left, and shut the door while orders keep coming. Eight tasks for about two hours.
type: defensive
difficulty: intermediate
image: cover.svg
keyTakeaways:
  - Count before you read. Learn what is normal, and the exception stands out.
  - A spray fails once or twice for each account, so count accounts for each source.
  - Intruders change address. Link their steps by account, file and time.
  - Put every time into UTC before you build a timeline.
  - A file's date can be forged. Logs that have left the host cannot.
  - DNS is a way out, even for a server with no route to the internet.

brief: brief.md
debrief: debrief.md
files:
  - path: handouts/timeline.csv
    name: Timeline
    description: One row for each step of the intrusion, to fill in as you go.
    participants: true
  - path: handouts/trainer-notes.md
    name: Trainer's notes
    description: Timing, the false leads, and questions for the discussion.

participantSystem: analyst
range:
  domain: aldermill.test
  subnets:
    - name: Office
      cidr: 10.10.0.0/24
  systems:
    - name: Analyst
      hostname: analyst
      image: attacker
      address: 10.10.0.10
      attacker: true
    - name: Log Collector
      hostname: logs
      image: debian-light
      address: 10.10.0.15
      setup: { script: logs/setup.py }
    - name: File Server
      hostname: files
      image: debian-light
      address: 10.10.0.30
      files: fileserver/files
      setup: { script: fileserver/setup.sh }

# Every record has a random tag. The first four tasks put the team's flag in place of one.
tasks:
  - name: Find the first probe
    points: 10
    tags: [T1595.003]
    hint: >-
      The busiest address is harmless, and so is the one with the most 404s. Count how many different
      missing paths each address asked for, then go back to that address's very first request.
    plant:
      system: logs
      run: |
        cd /var/log/collected
        line=$(grep -n -m 1 '^203.0.113.77 ' web-access.log | cut -d : -f 1)
        sed -i "${line:?}s/flag{.*}/{{FLAG}}/" web-access.log

  - name: Find the guess that worked
    points: 20
    tags: [T1110.003, T1078]
    hint: Staff mistype their own passwords. Which address failed for many different accounts, and did it ever succeed?
    plant:
      system: logs
      run: |
        cd /var/log/collected
        line=$(grep -n -m 1 '"198.51.100.201".*"success"' portal.jsonl | cut -d : -f 1)
        sed -i "${line:?}s/flag{[0-9a-f]*}/{{FLAG}}/" portal.jsonl

  - name: Find the command that stole a password
    points: 30
    tags: [T1505.003, T1552.001]
    hint: >-
      See what the stolen account uploaded, and who asked the web server for it. The parameter is base64.
      One attempt to read a secret failed: look at the size of each reply.
    plant:
      system: logs
      run: |
        cd /var/log/collected
        command=$(printf 'cat /opt/portal/reports.env' | base64)
        line=$(grep -n -m 1 -F "?v=$command " web-access.log | cut -d : -f 1)
        sed -i "${line:?}s/flag{.*}/{{FLAG}}/" web-access.log

  - name: Find the move to the file server
    points: 40
    tags: [T1021.004, T1078.003]
    hint: >-
      The web server signs in there all day, so the address alone tells you nothing. Count sign-ins by
      account, method and source together. Mind the file server's time zone.
    plant:
      system: logs
      run: |
        cd /var/log/collected
        line=$(grep -n -m 1 'Accepted password for reports from 10.10.0.20 ' files-auth.log | cut -d : -f 1)
        sed -i "${line:?}s/flag{.*}/{{FLAG}}/" files-auth.log

  - name: Find the way back in
    points: 50
    tags: [T1053.003, T1036, T1027]
    hint: >-
      The sudo records after that sign-in show which file was changed, whatever its date says. Read it on
      the file server, follow it to a script, and decode the script's settings without running it.
    plant:
      system: files
      run: |
        script=/usr/local/sbin/refresh-fonts
        settings=$(printf 'zone=cdn-metrics.example\nid={{FLAG}}\n' | gzip -n | base64 -w 0)
        sed -i "s|^cache=.*|cache=$settings|" $script
        touch -r /usr/local/sbin/prune-scans $script

  - name: Recover what was stolen
    points: 60
    tags: [T1048, T1071.004, T1560]
    hint: >-
      Take the queries for the zone in the implant's settings. Each name holds a number and a piece of hex.
      Some were sent twice, and some came late. Sort them, undo the hex with xxd -r -p, and ask file what you have.
    plant:
      system: logs
      script: logs/plant-theft.py

  - name: Shut the intruder out
    points: 30
    tags: [T1053.003, T1548.003]
    after: [Find the way back in]
    description: On the file server, remove the implant and the right that let the intruder install it. Leave the mill's own jobs alone.
    hint: There are three things to remove. Two you have just read, and `sudo -l -U reports` shows the third.
    check:
      type: script
      system: files
      script: fileserver/check-clean.sh

  - name: Keep the order desk open
    points: 1
    tags: [T1489]
    description: The bakeries' orders are read from `http://files:8080/`. It earns a point for every two minutes that it is up.
    hint: Ask `sudo /etc/init.d/order-desk start` what it lacks, then see who has written to `/var/log` today.
    rounds:
      type: http
      system: files
      port: 8080
      contains: Alder Mill order desk
      every: 120

injects:
  - name: The order desk is down
    minute: 45
    announcement: >-
      Dispatch cannot open the order desk, and the lorries leave in an hour. The IT desk was "tidying up" on the
      file server a moment ago. Find out what they did, and bring it back.
    action:
      system: files
      run: |
        set -e
        /etc/init.d/order-desk stop
        mkdir -p /var/quarantine
        mv /srv/order-desk /var/quarantine/
        echo "$(date -u +%FT%TZ) unknown web server on 8080: stopped, files moved to /var/quarantine" >>/var/log/it-desk.log
