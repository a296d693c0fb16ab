@param TableView view
<section id="contract">
<div class="heading"><h2>Contract</h2><p class="muted path">tables/${view.table.table()}.yml</p></div>
<div class="card">
<ul class="terms padded">@for(var term : ContractWording.of(view.contract, view.table.inputs()))<li data-item>${DisplayText.prose(term)}</li>@endfor</ul>
@if(!view.contract.checks().isEmpty())
<table class="list">
<thead><tr><th scope="col" class="wide">Check</th><th scope="col">If it fails</th><th scope="col">Lately</th></tr></thead>
<tbody>
@for(var check : view.contract.checks())
!{var strip = StatusStrip.of(check.name(), view.digests);}
<tr data-item><td class="wide">${DisplayText.prose(check.description() != null ? check.description() : check.sentence())}<small class="path">${DisplayText.prose(check.name())}</small></td><td class="muted consequence">${ContractWording.consequence(check)}</td>
<td>@if(strip.length() > 0)<svg class="strip" role="img" viewBox="0 0 ${strip.length()} 2" preserveAspectRatio="none" style="width:${strip.length() * 6}px"><title>${strip.words()}</title>@for(var path : strip.paths().entrySet())<path class="${path.getKey().style()}" d="${path.getValue()}"></path>@endfor</svg>@endif</td></tr>
@endfor
</tbody>
</table>
@endif
</div>
</section>
