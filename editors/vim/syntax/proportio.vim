" Vim syntax for Proportio. Of two matches that start at one place, the later one wins.
scriptencoding utf-8
if exists('b:current_syntax')
  finish
endif

syntax match proportioOperator "[-+*/^&~<>=≫→∧−≠≤≥]\|!=\|\.\."
syntax match proportioCall "\<\K\k*\ze("
syntax match proportioNumber "\%(\<\d\+\%(\.\d\+\)\=\|[[:alnum:].]\@1<!\.\d\+\)\%([eE][-+]\=\d\+\)\=%\="

" A reserved word is a plain label after a dot and before a colon.
function! s:Words(group, words) abort
  execute 'syntax match' a:group '"\%(\%(^\|[^.]\)\.\)\@2<!\<\%(' . join(split(a:words), '\|') . '\)\>\%(\s*:\)\@!"'
endfunction
call s:Words('proportioKeyword', 'else end fn for if let return show then under use')
call s:Words('proportioWordOperator', 'and in not or')
call s:Words('proportioCheck', 'erratum expect within')
call s:Words('proportioConstant', 'false none true')
delfunction s:Words

syntax match proportioKeyword "\S\@1<!tokens\ze\s\+[[:digit:].(]"
syntax match proportioLabel "\<\K\k*\ze\s*:"
syntax match proportioDeclaration "^\s*\zs\%(constraint\|feature\|outcome\|ranking\|word\)\ze\s\+\%(\K\|`\)"
syntax match proportioFamily "\<\%(IDENT-[IO]O\|DIFF-OO\)\>"
syntax match proportioName "`[^`]*`"
syntax match proportioEscape +\\["\\nt]+ contained
syntax region proportioText start=+"+ skip=+\\.+ end=+"\|$+ contains=proportioEscape
syntax match proportioComment "#.*" contains=@Spell
syntax match proportioTable "^\s*|.*" contains=proportioRule,proportioWinner
syntax match proportioRule "|\|:\=-\{3,}:\=" contained
syntax match proportioWinner "☞\|->\|!" contained

highlight default link proportioOperator Operator
highlight default link proportioWordOperator Operator
highlight default link proportioCall Function
highlight default link proportioNumber Number
highlight default link proportioKeyword Keyword
highlight default link proportioCheck PreProc
highlight default link proportioConstant Constant
highlight default link proportioLabel Identifier
highlight default link proportioDeclaration Type
highlight default link proportioFamily Special
highlight default link proportioName Identifier
highlight default link proportioEscape SpecialChar
highlight default link proportioText String
highlight default link proportioComment Comment
highlight default link proportioRule Delimiter
highlight default link proportioWinner Keyword

let b:current_syntax = 'proportio'
