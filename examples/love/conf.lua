function love.conf(settings)
  settings.identity = "skillforge-crypt"
  settings.window.title = "The Crypt"
  settings.window.width = 960
  settings.window.height = 600
  settings.modules.audio = false
  settings.modules.sound = false
end
