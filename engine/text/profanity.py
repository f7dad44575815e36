"""English swearing and sexual words, in the blocklist's notation.

A stem takes a star only where no ordinary word shares it: "cocktail" and "Scunthorpe" pass.
"""

_SWEARING = """
*fuck* fuk* fck* fk fking fkin stfu gtfo wtf *shit shit* *shits bullshit* sht *bitch* bastard
cunt* twat* ass asses asshole* asshat asswipe* dumbass* jackass* fatass* smartass* badass* arse
arsehole* butthole* damn damned damnit dammit goddam* crap crappy crapped crapping piss* bollock*
bugger buggered wank* tosser prick douche* dick dickhead* dickface dickhole cock cocksuck* whore*
slut* skank* fag faggy dyke homo
"""
_SEXUAL = """
sex sexy sexual* sexting porn* hentai erotic* horny orgasm* orgy orgies masturbat* ejaculat* cum
cumming cumshot jizz* semen sperm blowjob* handjob* rimjob* fellatio cunnilingus dildo* vibrator
anal anus penis penises vagina* pussy pussies clit clitoris testicle scrotum ballsack nutsack tit
titty titties boob boobies nipple boner erection queef* butt-plug gangbang* threesome milf incest*
rape raped raping rapin rapist molest* pedophil* paedophil* sodom* hooker prostitut* condom
"""
_PHRASES = (
    *("blow job", "hand job", "my balls", "your balls", "his balls", "make love", "making love"),
    *(f"{verb} off" for verb in ("jerk", "jerking", "jack", "jacking")),
)
PROFANITY = (*_SWEARING.split(), *_SEXUAL.split(), *_PHRASES)
