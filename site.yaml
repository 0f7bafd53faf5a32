# yaml-language-server: $schema=site.schema.json
# Every key is described in docs/site-file.md.
name: example
access: public # anyone who knows the address can use the mirror

# A name from the catalogue brings its kind, upstream, schedule and size, and any of them can be overridden.
mirrors:
  # Fetched on demand, with no servers.
  npm: { size: 100GB }
  pypi: { size: 80GB }
  # Copied in full.
  alpine:
  debian:
  debian-security: { size: 250GB }
  epel: { every: 6h }

stages:
  dev:
    account: "123456789012" # the sandbox's account; put yours here to deploy to AWS
    region: us-east-1
    disposable: true # destroy may delete the data
    mirrors: # all of them when left out
      npm:
      pypi:
      debian: { method: on-demand, size: 20GB }
    traffic: { served: 1TB, requests: 5000000 } # for `mirrorform cost`
  prod:
    account: "123456789012"
    region: eu-central-1
    domain: { name: mirror.example.org, zone: example.org }
    traffic: { served: 10TB, requests: 20000000 }
