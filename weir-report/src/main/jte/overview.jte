@import dev.weir.core.Names
@import dev.weir.core.Plural
@import dev.weir.core.result.TableStatus
@import dev.weir.core.result.TableStatus.Condition
@param ProjectView view
!{var site = view.site;}
@template.layout(site = site, title = view.headline(), current = "overview", body = @`
<header class="hero ${Badge.of(view.worst()).style()}">
  <h1 class="signed">${view.headline()}</h1>
  @if(view.releases.isEmpty())
    <p>Nothing has been published yet.</p>
  @else
    <p>Readers see <a href="#releases">release ${view.releases.get(0).release()}</a>, published @template.age(view.releases.get(0).publishedAt()).@if(!view.runs.isEmpty()) <a href="${site.run(view.runs.get(0).run())}">The latest run</a> has the details.@endif</p>
  @endif
</header>
@for(var table : view.in(Condition.BLOCKED).stream().limit(5).toList())
  <article class="card alert bad" data-item="bad">
    <div class="title"><h2>@template.link(site, table.table())</h2>@template.badge(Badge.of(table.condition()))@if(table.owner() != null)<span class="aside">Owner: ${DisplayText.prose(table.owner())}</span>@endif</div>
    @template.trouble(view.site, table, view.blockingRun(table))
  </article>
@endfor
@for(var table : view.in(Condition.LATE).stream().limit(5).toList())
  <article class="card alert late" data-item="late">
    <div class="title"><h2>@template.link(site, table.table())</h2>@template.badge(Badge.of(table.condition()))@if(table.owner() != null)<span class="aside">Owner: ${DisplayText.prose(table.owner())}</span>@endif</div>
    @template.trouble(view.site, table, null)
  </article>
@endfor
<div class="glance">
<dl class="tiles">
  <div class="card"><dt>Tables up to date</dt><dd>${Plural.number(view.in(Condition.PUBLISHED).size())} <small>of ${Plural.number(view.tables.size())}</small></dd></div>
  <div class="card"><dt>Checks passed</dt><dd>${view.passRate()} <small>over ${Plural.of(view.days.size(), "day")}</small></dd></div>
  <div class="card"><dt>Published rows</dt><dd>${Plural.number(view.sum(TableStatus::rows))}</dd></div>
  <div class="card"><dt>In quarantine</dt><dd>${Plural.number(view.sum(TableStatus::quarantined))}@if(view.sum(TableStatus::waiting) > 0) <small>${Plural.number(view.sum(TableStatus::waiting))} waiting</small>@endif</dd></div>
</dl>
@if(!view.days.isEmpty())
  <div class="card padded">@template.chart(BarChart.ofDays(view.days), "large")<p class="legend"><span class="good">passed</span><span class="warn">warned or set rows aside</span><span class="bad">blocked</span></p></div>
@endif
</div>
<section id="tables">
<div class="heading"><h2>Tables</h2>
@if(view.conditions().size() > 1)<div class="filters scripted" role="group" aria-label="Show only">@for(var condition : view.conditions())<button type="button" value="${Badge.of(condition).style()}" aria-pressed="false">${Badge.of(condition).label()} <small>${view.in(condition).size()}</small></button>@endfor</div>@endif
</div>
<div class="card"><table class="list">
<thead><tr><th scope="col" class="wide">Table</th><th scope="col">State</th><th scope="col">Last new data</th><th scope="col" class="number">Rows</th><th scope="col" class="number">In quarantine</th><th scope="col">Owner</th></tr></thead>
<tbody>
@for(var table : view.tables)
  <tr data-item="${Badge.of(table.condition()).style()}" data-words="${view.words(table)}">
    <th scope="row" class="wide">@template.link(site, table.table())<small>${DisplayText.prose(table.reason().isEmpty() && table.description() != null ? table.description() : table.reason())}</small></th>
    <td>@template.badge(Badge.of(table.condition()))</td>
    <td data-label="New data">@if(view.updated(table) == null)never@else@template.age(view.updated(table))@endif@if(table.watermark() != null)<small class="nowrap">watermark ${DisplayText.time(table.watermark())}</small>@endif</td>
    <td class="number" data-label="Rows">${Plural.number(table.rows())}</td>
    <td class="number" data-label="In quarantine">${Plural.number(table.quarantined())}@if(table.waiting() > 0)<small>${Plural.number(table.waiting())} waiting</small>@endif</td>
    <td class="owner muted" data-label="Owner">${table.owner() == null ? "–" : DisplayText.prose(table.owner())}</td>
  </tr>
@endfor
</tbody>
</table></div>
</section>
@if(!view.withoutContract.isEmpty())
<section id="without-contract">
<div class="heading"><h2>Tables without a contract</h2></div>
@for(var table : view.withoutContract)
  <article class="card padded">
    <div class="title"><h3>${table.table()}</h3>@template.badge(Badge.of(table.condition()))</div>
    <p>${table.reason()}</p>
    @template.command("To remove it", site.weir().line("drop", table.table()))
  </article>
@endfor
</section>
@endif
@if(!view.lineage.boxes.isEmpty())
<section id="lineage">
<div class="heading"><h2>How tables feed each other</h2><p class="legend lines"><span>builds</span><span class="checks">is used to check</span></p></div>
@template.lineage(site, view.lineage)
</section>
@endif
@if(!view.runs.isEmpty())
<section id="runs">
<div class="heading"><h2>Recent runs</h2><a class="onward" href="${DataDocs.RUN_LIST}">All runs</a></div>
@template.runRows(site, view.runs)
</section>
@endif
@template.decisions(view.decisions)
@if(!view.releases.isEmpty())
<section id="releases">
<div class="heading"><h2>Recent releases</h2></div>
<div class="card"><table class="list"><tbody>
@for(var release : view.releases)
  <tr data-item><th scope="row" class="nowrap">Release ${release.release()}</th><td class="wide muted">@if(release.restores() != null)<span class="badge warn">Rollback to release ${release.restores()}</span> @endif${release.tables().isEmpty() ? "No table changed" : Names.list(release.tables())}</td><td class="muted">@template.time(release.publishedAt())</td></tr>
@endfor
</tbody></table></div>
</section>
@endif
`)
