install_man('cidash.1', 'cidash.ini.5')
