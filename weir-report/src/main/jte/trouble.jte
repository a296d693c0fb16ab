@import dev.weir.core.result.TableStatus
@param SiteLinks site
@param TableStatus table
@param String run
!{var causes = ProjectView.causes(table);}
<p>${DisplayText.prose(table.reason())}</p>
@if(!causes.isEmpty())
  <ul class="causes">
  @for(var check : causes.stream().limit(3).toList())
    <li>${DisplayText.prose(check.description() != null ? check.description() : check.rule())}: <b>${DisplayText.prose(check.addressed(site.weir()::address).finding())}</b></li>
  @endfor
  </ul>
@endif
@template.advice(table.advice())
@if(!causes.isEmpty() && run != null)
  <p><a class="onward" href="${run}">See what failed</a></p>
@endif
