variable "region" {
  description = "Region to deploy to."
  type        = string
  default     = "eu-central-1"
}
