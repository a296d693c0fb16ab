@param DisplayValue value
@if(value.marker())<i class="marker">${value.text()}</i>@else<samp>${value.text()}</samp>@endif
