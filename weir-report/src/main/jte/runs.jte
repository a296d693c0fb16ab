@param RunListView view
@template.layout(site = view.site(), title = "Runs", current = "runs", body = @`
<header class="hero"><h1>Runs</h1>
<p>@if(view.runs().isEmpty())No run has judged anything yet.@else Each run that judged a delivery or a build, the newest first.@endif</p></header>
@if(!view.runs().isEmpty())
<section>
<div class="heading"><h2>${view.title()}</h2>
<div class="filters scripted" role="group" aria-label="Show only"><button type="button" value="bad" aria-pressed="false">Blocked</button><button type="button" value="good" aria-pressed="false">Published</button></div></div>
@template.runRows(view.site(), view.runs())
@if(view.earlier() != null)<p class="note"><a class="onward" href="${view.earlier()}">Earlier runs</a></p>@endif
</section>
@endif
`)
