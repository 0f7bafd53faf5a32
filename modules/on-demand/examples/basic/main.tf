module "mirrors" {
  source = "../.."

  name        = "example-mirror"
  bucket_name = "example-mirror-store"
  archive     = "on-demand.zip"

  mirrors = {
    pypi = { kinds = ["pypi"], upstream = "https://pypi.example.org/" }
  }
}
