@import gg.jte.Content
@param SiteLinks site
@param String title
@param String current
@param Content body
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${HtmlRenderer.POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${site.project()} · Weir</title>
<style>$unsafe{HtmlRenderer.STYLE}</style>
<script>$unsafe{HtmlRenderer.SCRIPT}</script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="masthead"><div>
  <p class="brand"><svg viewBox="0 0 24 24" aria-hidden="true"><rect width="24" height="24" rx="6"></rect><path d="M5 8h6c2.5 0 2.5 4 5 4h3M5 12h3.5c2.5 0 2.5 4 5 4H19"></path></svg>Weir <span>${site.project()}</span></p>
  @if(site.root() != null)
    <nav aria-label="Site">
      <a href="${site.root()}${DataDocs.INDEX}" aria-current="${current.equals("overview") ? "page" : "false"}">Overview</a>
      <a href="${site.root()}${DataDocs.RUN_LIST}" aria-current="${current.equals("runs") ? "page" : "false"}">Runs</a>
    </nav>
  @endif
  <input class="scripted" id="search" type="search" placeholder="Search this page" aria-label="Search this page" aria-keyshortcuts="/" autocomplete="off">
  <button class="scripted" id="theme" type="button" aria-label="Switch between light and dark" title="Light or dark"><svg viewBox="0 0 20 20" aria-hidden="true"><circle cx="10" cy="10" r="7"></circle><path d="M10 3a7 7 0 0 1 0 14z"></path></svg></button>
</div></header>
<main id="main">
<p id="matches" role="status"></p>
${body}
</main>
<footer>Weir publishes only data that passed its checks. A release is one consistent state of all tables. Quarantine keeps the records that were set aside, each with its reason.</footer>
</body>
</html>
