"""The file that a URL is mapped to is the one that the real nginx and Apache send."""

import json
import subprocess
from posixpath import normpath

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.apache_files import ApacheFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.nginx_files import NginxFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.web_request import web_request

from tests.lab.network import PATH, old_python
from tests.support.ansible_run import BIN, Run
from tests.support.installer_output import ignition_files
from tests.support.site4 import CONFIG, FILES, HELPER

NGINX = rf"""pid /run/web.pid; events {{}}
http {{
  access_log off; root /srv/a;
  server {{ listen 8080; server_name other.test; root /srv/b; }}
  server {{ listen 8080; server_name *.wild.test; root /srv/c/; }}
  server {{ listen 8080 default_server;
    location /x/ {{ alias /srv/b/; location /x/y/ {{ }} }}
    location /y {{ root /srv/c; location ~ w\.ign$ {{ root /srv/a; }} }}
    location = /exact.ign {{ alias /srv/c/x/m.ign; }}
    location ^~ /z/ {{ alias /srv/c/; try_files $uri $uri/ =404; }}
    location /slash/ {{ alias /srv/b; }}
    location ~* ^/re/(\w)/(?<name>.+)$ {{ alias /srv/$1/$name; }}
    location ~ w\.ign$ {{ root /srv/b; }}
    location /moved/ {{ rewrite ^/moved(.*) $1; }}
    location /away/ {{ return 302 /m.ign; }}
  }}
  server {{ listen 8081; }}
  server {{ listen {HELPER}:8081; root /srv/c; }}
}}
"""
MODULES = "".join(
    f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
    for name in ("mpm_event", "authz_core", "alias", "rewrite")
)
APACHE = rf"""{MODULES}ServerRoot /srv
PidFile /run/web.pid
ErrorLog /run/web.log
ServerName helper.test
User nobody
Group nogroup
Define TOP /srv
Listen 8080
Listen {HELPER}:8081
DocumentRoot a
Alias /x/y ${{TOP}}/c
Alias /x/ "/srv/b/"
Alias /slash/ /srv/b
Alias /exact.ign /srv/c/x/m.ign
AliasMatch (?i)^/re/(\w)/(.+)$ /srv/$1/$2
<IfModule alias_module>
  Alias /z /srv/c
</IfModule>
Redirect temp /away /m.ign
<VirtualHost *:8080>
  RewriteEngine on
  RewriteRule ^/moved(.*) $1
</VirtualHost>
<VirtualHost *:8080>
  ServerName other.test
  ServerAlias *.wild.test
  DocumentRoot /srv/b/
  Alias /x /srv/a
</VirtualHost>
<VirtualHost {HELPER}:8081>
  DocumentRoot /srv/c
</VirtualHost>
"""
SERVERS = {
    "nginx": (NGINX, "nginx -c /srv/web.conf -e stderr -g 'daemon off;'", NginxFiles, ()),
    "Apache": (APACHE, "apache2 -f /srv/web.conf -DFOREGROUND", ApacheFiles, ("/srv",)),
}
ORIGINS = [f"{HELPER}:8080", "other.test:8080", "a.wild.test:8080", "unknown.test:8080", f"{HELPER}:8081"]
FOLDERS = ["", "/x", "/x/y", "/xy", "/y", "/z", "/z/x", "/slash", "/re/c", "/RE/b/x", "//x", "/%78", "/moved", "/away"]
PATHS = ["/exact.ign", *(f"{folder}/{name}" for folder in FOLDERS for name in ("m.ign", "w.ign"))]
ON_DISK = [
    f"/srv/{top}{folder}/{name}"
    for top in "abc"
    for folder in ("", "/x", "/y", "/x/y", "/xy", "/z")
    for name in ("m.ign", "w.ign")
]


@pytest.fixture
def helper(lab):
    lab.run(f"ip addr add {HELPER}/24 dev br0; mount -t tmpfs -o mode=755 none /srv")
    return lab.controller


@pytest.mark.parametrize("program", SERVERS)
def test_each_url_leads_to_the_file_that_is_sent(helper, program):
    text, command, reader, more = SERVERS[program]
    helper.run("; ".join(f"mkdir -p {path.rpartition('/')[0]}; printf {path} >{path}" for path in ON_DISK))
    helper.write("/srv/web.conf", text)
    helper.spawn(f"exec {command}", port=8080)
    urls = [f"http://{origin}{path}" for origin in ORIGINS for path in PATHS]
    curl = ["curl", "-sf", "--connect-to", f"::{HELPER}:", "-w", "\t%{http_code}\f", *urls]
    answers = [each.rpartition("\t") for each in helper.run(curl, check=False).stdout.split("\f")]
    sent = {url: body if status == "200" else status for url, (body, _, status) in zip(urls, answers)}
    config = reader({"web.conf": text}, lambda _: {}, *more)
    targets = {url: config.target(web_request(url)._replace(address=HELPER)) for url in urls}
    paths = {url: normpath(target.path) for url, target in targets.items() if target}
    assert {url: path if path in ON_DISK else "404" for url, path in paths.items()} == {url: sent[url] for url in paths}
    assert {url.split("/")[3] for url in urls if url not in paths} == {"moved", "away"}
    assert config.target(web_request(f"http://{HELPER}:8082/m.ign")) is None


def test_modes_with_an_old_python(old_pythons):
    request = {"op": "permissions", "path": "/etc/passwd", "accounts": [["nobody", ""], ["no-such-user", ""]]}
    program = probe_program(requests={"modes": request}, seconds=20)
    python = old_python("2.7") / "bin/python2.7"
    done = subprocess.run([python, "-"], input=program, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)["results_by_key"]["modes"]
    assert ([bool(each) for each in result["accounts"]], result["steps"][-1]["mode"] & 0o777) == ([True, False], 0o644)


def test_offline_run_foresees_what_the_packaged_nginx_answers(lab, helper):
    for name, text in ignition_files(FILES[CONFIG]).items():
        helper.write(f"/srv/ocp4/{name}", text)
        helper.write(f"/srv/web/{name}", text)
    helper.write("/srv/web/worker.ign", ignition_files(FILES[CONFIG], run=2)["worker.ign"])
    helper.write("/srv/ocp4/pxelinux.cfg", FILES["pxelinux.cfg"])
    helper.write("/etc/nginx/sites-enabled/default", "server { listen 8080; location / { alias /srv/web/; } }\n")
    helper.run("cd /srv/web; chmod 640 bootstrap.ign master.ign; chgrp www-data master.ign")
    helper.spawn("exec nginx -g 'daemon off;'", port=8080)
    curl = f"curl -so /dev/null -w %{{http_code}} http://{HELPER}:8080"
    assert [helper.run(f"{curl}/{role}.ign").stdout for role in ("bootstrap", "master")] == ["403", "200"]
    command = ["shiftready", "preflight", "/srv/ocp4", "--offline", "--format", "json"]
    done = lab.run(command, cwd=lab.dir, env={"PATH": f"{BIN}:{PATH}"}, check=False)
    run = Run(done.returncode, done.stderr, json.loads(done.stdout))
    stale, denied = sorted(each["message"] for each in run.with_status("fail") if each["id"] == "ignition.served")[::-1]
    assert "worker.ign comes from another run" in stale
    assert "may not read bootstrap.ign, so" in denied
    found = {each["file"] for each in run.report["inputs"] if each.get("found") and "unused" not in each}
    assert found >= {"/etc/nginx/nginx.conf", "/etc/nginx/sites-enabled/default", "/srv/web/master.ign"}
