@import dev.weir.core.result.ProjectStatus
@param ProjectStatus status
@param String stylesheet
!{var overview = Overview.of(status);}
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${status.project()}: ${overview.headline()} · Weir Data Docs</title>
<style>$unsafe{stylesheet}</style>
</head>
<body>
<header class="masthead">
  <p><b class="brand">Weir</b> Data Docs <span aria-hidden="true">/</span> <b>${status.project()}</b></p>
  <nav aria-label="Page">
    @if(!overview.tables().isEmpty())
      <a href="#overview">Overview</a>
      <a href="#tables">Tables</a>
    @endif
    @if(!status.releases().isEmpty())
      <a href="#releases">Releases</a>
    @endif
  </nav>
</header>
<main>
@template.headline(overview, status.releases())
@if(!overview.tables().isEmpty())
  <h2 id="overview">Overview</h2>
  @template.overview(overview.tables())
  <h2 id="tables">Tables</h2>
  @for(var table : overview.tables())
    @template.table(table)
  @endfor
@endif
@if(!status.releases().isEmpty())
  <h2 id="releases">Recent releases</h2>
  @template.releases(status.releases())
@endif
</main>
<footer>Weir publishes only data that passed its checks. A release is one consistent state of all tables. Quarantine keeps the records that were set aside, each with its reason.</footer>
</body>
</html>
