autocmd BufNewFile,BufRead *.ot setfiletype proportio
