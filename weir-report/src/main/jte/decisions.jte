@import dev.weir.core.Names
@import dev.weir.core.result.Decision
@import java.util.List
@param List<Decision> decisions
@if(!decisions.isEmpty())
<section id="decisions">
<div class="heading"><h2>Decisions</h2><p class="muted">What operators last decided. All are in quality.decisions.</p></div>
<div class="card"><table class="list">
<thead><tr><th scope="col" class="wide">Decision</th><th scope="col">Who</th><th scope="col" class="number">Release</th><th scope="col">When</th></tr></thead>
<tbody>
@for(var decision : decisions)
<tr data-item><th scope="row" class="wide"><span class="badge warn">${Names.of(decision.kind())}</span> @if(decision.table() != null)${decision.table()}@if(decision.delivery() != null) #${decision.delivery()}@endif: @endif${DisplayText.prose(decision.details())}@if(!decision.reason().isEmpty())<small>Reason: ${DisplayText.prose(decision.reason())}</small>@endif</th>
<td data-label="Who">${DisplayText.prose(decision.who())}</td>
<td class="number" data-label="Release">${decision.release() == null ? "–" : decision.release().toString()}</td>
<td class="muted">@template.time(decision.at())</td></tr>
@endfor
</tbody>
</table></div>
</section>
@endif
