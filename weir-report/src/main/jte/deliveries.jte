@import dev.weir.core.Plural
@import dev.weir.core.result.Status
@param TableView view
!{var batches = view.batches();}
<section id="deliveries">
<div class="heading"><h2>${view.table.product() ? "Builds" : "Deliveries"}</h2><p class="muted">The latest ${view.entries.size()}</p></div>
<div class="card">
@if(batches.size() > 1)<div class="padded">@template.chart(BarChart.ofRecords(batches), "large")<p class="legend"><span class="plain">loaded</span><span class="warn">quarantined</span><span class="bad">blocked</span></p></div>@endif
<div class="scroll" tabindex="0" role="group" aria-label="The latest ones"><table class="list">
<thead><tr><th scope="col" class="wide">${view.table.product() ? "Build" : "Delivery"}</th><th scope="col">State</th><th scope="col" class="number">Records</th><th scope="col" class="number">Quarantined</th><th scope="col" class="number">Checks passed</th><th scope="col">When</th></tr></thead>
<tbody>
@for(var entry : view.entries)
!{var outcome = entry.outcome();}
!{var digest = entry.digest();}
!{var name = outcome.path() == null ? "Run " + digest.run() : "#" + outcome.delivery() + " " + DisplayText.prose(outcome.path());}
<tr data-item><th scope="row" class="wide">@if(digest == null)${name}@else<a href="${view.site.run(digest.run())}">${name}</a>@endif@if(!OutcomeWording.reason(outcome).isEmpty())<small>${DisplayText.prose(OutcomeWording.reason(outcome))}</small>@endif</th>
<td>@template.badge(Badge.of(outcome))</td>
@if(digest == null)<td></td><td></td><td></td>@else<td class="number" data-label="Records">${Plural.number(digest.delivered())}</td><td class="number" data-label="Quarantined">${OutcomeWording.wasLoaded(digest.state()) ? Plural.number(digest.rejected()) : "–"}</td><td class="number" data-label="Checks passed">${digest.count(status -> status == Status.PASSED)} of ${digest.points().size()}</td>@endif
<td class="muted">@template.time(outcome.at())</td></tr>
@endfor
</tbody>
</table></div>
</div>
</section>
