"""What Alfred and Raycast show and do, written once.

`catalog.py` lists every action. Those that open a screen are in `screens/`, and the others in
`actions/`. `alfred.py` and `raycast.py` translate requests and screens, and decide nothing else.
"""
