if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:# commentstring=#\ %s expandtab shiftwidth=2 suffixesadd=.ot
setlocal makeprg=proportio\ %:S errorformat=%f:%l:%v:\ %m

let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< suffixesadd<'
      \ . ' makeprg< errorformat<'
