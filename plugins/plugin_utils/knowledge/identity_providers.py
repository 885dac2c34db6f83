"""What the installer requires of an identity provider. Source: roles/lib_utils/filter_plugins/openshift_master.py."""

from __future__ import annotations

HTPASSWD = "HTPasswdPasswordIdentityProvider"
HTPASSWD_FILE_KEYS = ("filename", "file", "fileName", "file_name")
MAPPING_METHODS = ("add", "claim", "generate", "lookup")

_OAUTH = (("clientID", "client_id"), ("clientSecret", "client_secret"))
# Each required key comes with its other accepted spellings.
REQUIRED_KEYS: dict[str, tuple[tuple[str, ...], ...]] = {
    "AllowAllPasswordIdentityProvider": (),
    "BasicAuthPasswordIdentityProvider": (("url",),),
    "DenyAllPasswordIdentityProvider": (),
    "GitHubIdentityProvider": _OAUTH,
    "GitLabIdentityProvider": (),
    "GoogleIdentityProvider": _OAUTH,
    HTPASSWD: (),
    "KeystonePasswordIdentityProvider": (("url",), ("domainName", "domain_name")),
    "LDAPPasswordIdentityProvider": (("attributes",), ("url",)),
    "OpenIDIdentityProvider": (*_OAUTH, ("claims",), ("urls",)),
    "RequestHeaderIdentityProvider": (("headers",),),
}
