output "origin" {
  description = "The origin of the distribution's behaviour for /pypi/*."
  value       = module.mirrors.function_domain_name
}
