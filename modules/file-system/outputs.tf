# Every output but identity waits for the mount targets: until then the file system's name does not resolve.

output "id" {
  description = "Id of the file system."
  value       = local.id
  depends_on  = [aws_efs_mount_target.this]
}

output "arn" {
  description = "ARN of the file system, on which roles are granted elasticfilesystem:ClientMount and ClientWrite."
  value       = local.arn
  depends_on  = [aws_efs_mount_target.this]
}

output "access_point_ids" {
  description = "Ids of the access points by name, for the mount options tls,iam,accesspoint=ID."
  value       = { for key, point in aws_efs_access_point.this : key => point.id }
  depends_on  = [aws_efs_mount_target.this]
}

output "access_point_arns" {
  description = "ARNs of the access points by name, for the condition key elasticfilesystem:AccessPointArn."
  value       = { for key, point in aws_efs_access_point.this : key => point.arn }
  depends_on  = [aws_efs_mount_target.this]
}

output "identity" {
  description = "The id, and whether this module owns the file system, for a guard against its deletion. It does not wait for the mount targets."
  value       = { id = local.id, owned = local.create }
}
