/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Run } from "../../schemas";
import { useWindowEvent } from "./hooks";

// The stage and the run are in the query, which leaves the fragment to the report's own links.
export const stageLink = (stage: string): string => `?${new URLSearchParams({ stage }).toString()}`;
export const runLink = (stage: string, run: string): string =>
  `?${new URLSearchParams({ stage, run }).toString()}`;

export function useQuery(): URLSearchParams {
  const [search, setSearch] = useState(location.search);
  useWindowEvent("popstate", () => setSearch(location.search));
  return new URLSearchParams(search);
}

function go(href: string): void {
  history.pushState({ followed: true }, "", href);
  dispatchEvent(new Event("popstate"));
  scrollTo(0, 0);
}

export const showRun = ({ stage, id }: Run): void => go(runLink(stage, id));

/** Stays in the page, unless the click asks for another tab. */
export function Link(props: {
  href: string;
  "aria-current"?: "page" | "true";
  children: ComponentChildren;
}): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(props.href);
  };
  return <a {...props} onClick={onClick} />;
}

/** Names the view. After a link it takes the focus, as a new document would. */
export function Title({ text, children }: { text: string; children?: ComponentChildren }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${text} · mirrorform`;
    if (history.state) heading.current?.focus({ preventScroll: true });
  }, [text]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {text} {children}
    </h1>
  );
}
