output "bucket_name" {
  description = "Name of the bucket that keeps what is fetched."
  value       = module.store.name
}

output "bucket_domain_name" {
  description = "Host name of the origin for /*/_blobs/*, where large files are."
  value       = module.store.regional_domain_name
}

output "function_domain_name" {
  description = "Host name of the origin for each mirror's folder, available once CloudFront may call it. Null with no mirror."
  value       = one([for url in aws_lambda_function_url.this[*].function_url : split("/", url)[2]])

  depends_on = [aws_lambda_permission.cloudfront]
}

output "edge_function_code" {
  description = "Code of the CloudFront function that each of the behaviours must run on viewer requests. It changes with the waits and blocks, which voids what is cached."
  value       = replace(file("${path.module}/edge.js"), "RULES = \"\"", "RULES = \"${local.rules_digest}\"")

  depends_on = [aws_lambda_function.this]
}

output "rules_digest" {
  description = "The digest of the waits and blocks that edge_function_code holds, for code of your own around it. Empty with none."
  value       = local.rules_digest

  depends_on = [aws_lambda_function.this]
}
