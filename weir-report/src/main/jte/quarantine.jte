@import dev.weir.core.Plural
@import dev.weir.report.ShellCommands
@param TableView view
!{var survey = view.survey.orElse(null);}
<section id="quarantine">
<div class="heading"><h2>Quarantine</h2><p class="muted">${Plural.of(view.table.quarantined(), "record")}@if(view.table.waiting() > 0), of which ${Plural.number(view.table.waiting())} wait for their parents@endif. One record can have several reasons.</p></div>
<div class="card padded">
@if(survey == null || survey.quarantined() != view.table.quarantined() || survey.quarantineRead() < survey.quarantined())
<p class="muted">@if(survey != null)These reasons are of ${Plural.of(survey.quarantineRead(), "record")} in release ${survey.release()}. @endif To count all of them: <code>weir docs</code></p>
@endif
@if(survey != null)
<ul class="shares reasons warn">@for(var reason : survey.reasons())<li data-item style="--w:${BarChart.percent(reason.records(), survey.quarantineRead())}%"><span>@if(reason.column() != null)<b>${DisplayText.value(reason.column())}</b> @endif${DisplayText.prose(reason.reason())}</span><span>${Plural.number(reason.records())}</span></li>@endfor</ul>
@endif
@template.command("All records", ShellCommands.quarantine(view.table.table(), view.site.weir()))
</div>
</section>
