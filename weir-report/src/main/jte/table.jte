@import dev.weir.core.Plural
@param TableView view
!{var table = view.table;}
!{var badge = Badge.of(table.condition());}
!{var columns = view.columns();}
!{var entities = view.survey.flatMap(found -> EntityView.of(table.table(), found)).orElse(null);}
@template.layout(site = view.site, title = table.table(), current = "", body = @`
<header class="hero">
  <p class="eyebrow">${table.product() ? "Product" : "Table"}@if(table.owner() != null) · Owner: ${DisplayText.prose(table.owner())}@endif</p>
  <div class="title"><h1>${table.table()}</h1>@template.badge(badge)</div>
  @if(table.description() != null)<p>${DisplayText.prose(table.description())}</p>@endif
  @if(!table.inputs().isEmpty() || !view.readers.isEmpty())<p>@if(!table.inputs().isEmpty())Built from @template.links(view.site, table.inputs()). @endif@if(!view.readers.isEmpty())Feeds @template.links(view.site, view.readers).@endif</p>@endif
</header>
@if(!table.reason().isEmpty())<div class="card alert ${badge.style()}">@template.trouble(view.site, table, view.blockingRun())@if(table.block().isPresent())@template.edits(table.block().get().verdict(), view.contractFile)@endif</div>@endif
<dl class="tiles row">
  <div class="card"><dt>Published rows</dt><dd>${Plural.number(table.rows())}</dd></div>
  <div class="card"><dt>In quarantine</dt><dd>${Plural.number(table.quarantined())}@if(table.waiting() > 0) <small>${Plural.number(table.waiting())} waiting</small>@endif</dd></div>
  <div class="card"><dt>Last new data</dt><dd class="words">@if(view.updated == null)never@else@template.age(view.updated) <small>release ${table.release()}</small>@endif</dd></div>
  @if(table.due() != null)<div class="card"><dt>${table.isLate() ? "Was due" : "Next due"}</dt><dd class="words">@template.time(table.due().at())</dd></div>@endif
  @if(table.watermark() != null)<div class="card"><dt>Watermark</dt><dd class="words">${DisplayText.time(table.watermark())}</dd></div>@endif
</dl>
<nav class="filters" aria-label="This page">@if(!view.entries.isEmpty())<a href="#deliveries">${table.product() ? "Builds" : "Deliveries"}</a>@endif@if(!view.rules.isEmpty())<a href="#rules">Business rules</a>@endif@if(entities != null)<a href="#entities">Entities</a>@endif@if(table.quarantined() > 0)<a href="#quarantine">Quarantine</a>@endif<a href="#columns">Columns</a><a href="#contract">Contract</a></nav>
@if(!view.entries.isEmpty())@template.deliveries(view)@endif
@template.decisions(view.decisions)
@if(!view.rules.isEmpty())
<section id="rules">
<div class="heading"><h2>Business rules</h2><p class="muted">How each last ended, over time and by group</p></div>
@for(var rule : view.rules)@template.rule(rule)@endfor
</section>
@endif
@if(entities != null)@template.entities(view.site, entities)@endif
@if(table.quarantined() > 0)@template.quarantine(view)@endif
<section id="columns">
<div class="heading"><h2>Columns</h2><p class="muted">${view.profileNote()}</p></div>
<div class="columns">@for(var column : columns)@template.column(column, view.survey.map(found -> found.profile().examined()).orElse(0L))@endfor</div>
</section>
@template.contract(view)
`)
