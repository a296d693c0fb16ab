@import java.util.List
@param List<String> inputs
@if(!inputs.isEmpty())<span class="inputs">Built from @for(int at = 0; at < inputs.size(); at++)${at == 0 ? "" : ", "}@template.link(inputs.get(at))@endfor</span>@endif
