import { escapeTags } from "../../toolkit/hcl/language";

// cdktf finds its tokens by their look: `TfToken[…]`, or a number near -1.8e+289.
const TOKEN_LOOKALIKE = /TfToken(?=\[)|\d(?=e\+?289)/g;

/** Text that reaches AWS as written: neither Terraform nor cdktf evaluates any of it. */
export function literal(text: string): string {
  return escapeTags(text).replace(TOKEN_LOOKALIKE, '$&${""}');
}
