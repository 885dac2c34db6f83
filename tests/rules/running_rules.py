"""Faults and healthy look-alikes for the HAProxy and the web server that run on a helper node."""

from tests.rules.helper_rules import sockets
from tests.rules.site_changes import HAPROXY, Rule
from tests.support.fake_site import listeners, on_helper
from tests.support.site4 import HELPER, both, generated, published, put


def started(program, pid, seconds):
    return {f"start of {pid}": f"{pid} ({program})" + " 0" * 19 + f" {seconds * 100}", "boot time": "btime 1000"}


def running(output, **state):
    """HERE stands for the folder of the site's files."""
    filled = {key: text.replace("HERE", "/proc/self/cwd") for key, text in output.items()}
    return both(generated(), published, on_helper(filled, **state))


def haproxy(*files, more="", **output):
    line = f"7 1 /usr/sbin/haproxy -Ws {' '.join(f'-f HERE/{each}' for each in files)}"
    return running({"load balancer processes": f"{line}\n{more}", **output})


def live_file(old, new):
    return lambda plan: plan.files.update({"live.cfg": plan.files[HAPROXY].replace(old, new)})


def nginx(server, http="", results=None, own=(HELPER,), **output):
    text = f"events {{}}\nhttp {{\n{http}\nserver {{\nlisten 8080;\n{server}\n}}\n}}\n"
    process = {"web server processes": "7 1 nginx: master process /usr/sbin/nginx -c HERE/web.conf"}
    seen = sockets("httpd", more=listeners("nginx", [8080])) | process | output
    return both(put("web.conf", text), running(seen, results=results or {}, own_addresses=own))


def apache(directory, more="", included=""):
    main = (
        '<Directory />\nAllowOverride none\nRequire all denied\n</Directory>\nDocumentRoot "/var/www/html"\n'
        f'<Directory "/var/www/html">\n{directory}\n</Directory>\n<Files ".ht*">\nRequire all denied\n</Files>\n'
        f"{more}\nIncludeOptional conf.d/*.conf\n"
    )
    process = {"web server processes": "7 1 /usr/sbin/httpd -d HERE/httpd -f httpd.conf"}
    return both(put("httpd/httpd.conf", main), put("httpd/conf.d/ocp.conf", included), running(process))


def section(head, *lines):
    return "\n".join([f"<{head}>", *lines, f"</{head.split()[0]}>"])


EDITED = started("haproxy", 7, 0) | {"file times": f"2000 HERE/{HAPROXY}"}
ITSELF, NODES = f"allow {HELPER}; deny all;", "allow 192.0.2.0/24; deny all;"
WEB_EDITED = {"file times": "2000 HERE/web.conf"}
OPEN, LOCAL = "Require all granted", "Require local"

# fmt: off
RULES = [
    Rule("lb.running", "unknown", "live.cfg", both(live_file("192.0.2.", "10.0.2."), haproxy("live.cfg")), both(live_file("\n", "\n# in use\n"), haproxy("live.cfg"))),
    Rule("lb.running", "unknown", "more.cfg", both(put("conf.d/more.cfg", "listen more\n  bind *:6443\n"), haproxy(HAPROXY, "conf.d")), both(put("conf.d/more.cfg", "listen stats\n  bind *:9000\n"), haproxy(HAPROXY, "conf.d"))),
    Rule("lb.running", "unknown", "restart", haproxy(HAPROXY, **EDITED), haproxy(HAPROXY, more="8 7 /usr/sbin/haproxy -sf 6", **EDITED, **{"start of 8": started("haproxy", 8, 1500)["start of 8"]})),
    Rule("boot.access", "fail", "deny all", nginx(ITSELF), nginx(NODES)),
    Rule("boot.access", "fail", "deny all", nginx("", http=ITSELF), nginx(f"location /status {{ {ITSELF} }}")),
    Rule("boot.access", "fail", "deny all", nginx(f"location / {{ }} location ~ \\.ign$ {{ {ITSELF} }}"), nginx(f"location ^~ / {{ }} location ~ \\.ign$ {{ {ITSELF} }}")),
    Rule("boot.access", "fail", "192.0.2.21", nginx("deny 192.0.2.21;"), nginx(f"location ~ bootstrap.ign {{ allow 192.0.2.20; {ITSELF} }}")),
    Rule("boot.access", "fail", "deny all", nginx("", http=f"server {{ listen 8080; {ITSELF} }}"), nginx("", http=f"server {{ listen 8081; {ITSELF} }}")),
    Rule("boot.access", "unknown", "access rules", nginx("if ($outside) { return 403; }", http="geo $outside { default 1; }"), nginx("")),
    Rule("boot.access", "unknown", "access rules", nginx("deny all;"), running({}), left_out=True),
    Rule("boot.access", "unknown", "restart", nginx("", **WEB_EDITED, **started("nginx", 7, 0)), nginx("", **WEB_EDITED, **started("nginx", 7, 1500))),
    Rule("boot.access", "fail", "deny all", nginx("allow 192.0.2.4; deny all;", own=("192.0.2.4", HELPER)), nginx(NODES, own=("192.0.2.4", HELPER))),
    Rule("boot.download", "unknown", "own machine", nginx("deny all;", results={"fetch": {"status": 403}}), nginx(NODES)),
    Rule("boot.access", "fail", LOCAL, apache(LOCAL), apache(OPEN, section("Location /server-status", LOCAL))),
    Rule("boot.access", "fail", "Require ip", apache(f"Require ip {HELPER}"), apache(f"{LOCAL}\nRequire ip 192.0.2")),
    Rule("boot.access", "fail", LOCAL, apache(OPEN, included=section("VirtualHost *:8080", section("Location /", LOCAL))), apache(OPEN, included=section("VirtualHost *:81", section("Location /", LOCAL)))),
    Rule("boot.access", "fail", "not ip", apache(section("RequireAll", OPEN, "Require not ip 192.0.2.16/28")), apache(section("RequireAll", OPEN, "Require not ip 10"))),
    Rule("boot.access", "fail", "Deny", apache(f"{OPEN}\nOrder deny,allow\nDeny from all\nAllow from {HELPER}"), apache(f"{OPEN}\nOrder allow,deny\nAllow from all")),
    Rule("boot.access", "unknown", "access rules", apache("Require host example.test"), apache(LOCAL, section("Location /", OPEN))),
]
# fmt: on
